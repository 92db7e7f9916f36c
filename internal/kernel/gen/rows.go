package main

import (
	"github.com/mmcloughlin/avo/operand"
)

// gatherAhead is how many rows before its turn a gathered row is asked for.
const gatherAhead = 4

func (f *file) gather() {
	f.define("gather"+f.suffix, func(f *function) {
		s := f.arguments()
		dst, from, list := f.pointer(s.Field("dst")), f.pointer(s.Field("from")), f.pointer(s.Field("rows"))
		left, columns := f.integer(s.Field("rows").Len()), f.integer(s.Field("columns"))
		stride := f.bytes(s.Field("stride"), f.GP64())
		f.repeat(left, 1, func() {
			row := f.listedRow(f.GP64(), memory{Base: list}, from, stride)
			later := f.duplicate(row)
			f.CMPQ(left, operand.U8(gatherAhead))
			f.unless(f.JLE, func() { f.listedRow(later, memory{Base: list, Disp: 4 * gatherAhead}, from, stride) })
			f.eachVector(columns, func(at func(register) memory) {
				f.PREFETCHT0(at(later))
				f.store(at(dst), f.load(at(row)))
			})
			f.LEAQ(memory{Base: dst, Index: columns, Scale: 4}, dst)
			f.ADDQ(operand.U8(4), list)
		})
	})
}

// listedRow points a register at the row whose number lies in memory.
func (f *function) listedRow(into register, number memory, from, stride register) register {
	f.MOVLQSX(number, into)
	f.IMULQ(stride, into)
	f.ADDQ(from, into)
	return into
}

// addRows holds as many columns in registers as it can through the whole list.
func (f *file) addRows() {
	f.define("addRows"+f.suffix, func(f *function) {
		s := f.arguments()
		dst, from, left := f.pointer(s.Field("dst")), f.pointer(s.Field("from")), f.integer(s.Field("columns"))
		stride := f.bytes(s.Field("stride"), f.GP64())
		strip := func(vectors int) {
			at := func(row register, v int) memory { return memory{Base: row, Disp: v * f.vectorBytes()} }
			sums := make([]vector, vectors)
			for v := range sums {
				sums[v] = f.load(at(dst, v))
			}
			list, factors := f.pointer(s.Field("rows")), f.pointer(s.Field("factors"))
			f.repeat(f.integer(s.Field("rows").Len()), 1, func() {
				row, factor := f.listedRow(f.GP64(), memory{Base: list}, from, stride), f.broadcast(memory{Base: factors})
				for v, sum := range sums {
					f.addProduct(sum, factor, f.load(at(row, v)))
				}
				f.ADDQ(operand.U8(4), list)
				f.ADDQ(operand.U8(4), factors)
			})
			for v, sum := range sums {
				f.store(at(dst, v), sum)
			}
		}
		for vectors := f.registers / 2; vectors > 0; vectors /= 2 {
			again := f.newLabel("strip")
			f.place(again)
			f.CMPQ(left, operand.U32(vectors*f.lanes))
			f.unless(f.JLT, func() {
				strip(vectors)
				f.ADDQ(operand.U32(vectors*f.vectorBytes()), dst)
				f.ADDQ(operand.U32(vectors*f.vectorBytes()), from)
				f.SUBQ(operand.U32(vectors*f.lanes), left)
				f.JMP(again)
			})
		}
		f.TESTQ(left, left)
		f.unless(f.JEQ, func() {
			f.mask = f.newMask()
			f.setMask(left)
			f.partially(true, func() { strip(1) })
		})
	})
}
