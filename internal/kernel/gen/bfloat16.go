package main

import (
	"encoding/binary"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// evex is a 512-bit instruction of the 0F38 map that Go's assembler does not know.
type evex struct {
	name           string
	prefix, opcode byte
}

var (
	vdpbf16ps      = evex{name: "VDPBF16PS", prefix: 0b10, opcode: 0x52}      // F3
	vcvtne2ps2bf16 = evex{name: "VCVTNE2PS2BF16", prefix: 0b11, opcode: 0x72} // F2
)

// encode takes register numbers in Intel's order. The prefix holds their upper bits inverted.
func (e evex) encode(dst, first, second byte) [6]byte {
	inverted := func(number, bit byte) byte { return ^number >> bit & 1 }
	return [6]byte{
		0x62,
		inverted(dst, 3)<<7 | inverted(second, 4)<<6 | inverted(second, 3)<<5 | inverted(dst, 4)<<4 | 0b10,
		(^first&15)<<3 | 0b100 | e.prefix,
		0b10<<5 | inverted(first, 4)<<3,
		e.opcode,
		0b11<<6 | dst&7<<3 | second&7,
	}
}

// raw emits the instruction's bytes. The registers must be physical ones.
func (f *function) raw(e evex, dst, first, second vector) {
	code := e.encode(byte(dst.ID().Index()), byte(first.ID().Index()), byte(second.ID().Index()))
	f.Commentf("%s %s, %s, %s", e.name, second.Asm(), first.Asm(), dst.Asm())
	f.Instruction(&ir.Instruction{Opcode: "LONG", Operands: []operand.Op{operand.U32(binary.LittleEndian.Uint32(code[:]))}})
	f.Instruction(&ir.Instruction{
		Opcode: "WORD", Operands: []operand.Op{operand.U16(binary.LittleEndian.Uint16(code[4:]))},
		Inputs: []operand.Op{dst, first, second}, Outputs: []operand.Op{dst},
	})
}

// dotBFloat16 adds to each lane of sum the products of the two pairs in that lane of a and b.
func (f *function) dotBFloat16(sum, a, b vector) { f.raw(vdpbf16ps, sum, a, b) }

// pairing emits the kernels that round a product's operands and pack them in pairs.
func (f *file) pairing() {
	low, high := reg.Z30, reg.Z31
	f.define("pairRowsBFloat16", func(f *function) {
		var order []uint32 // each word names one element of the lower half and its partner in the upper
		for i := range uint32(f.lanes) {
			order = append(order, i|(i+16)<<16)
		}
		interleave := f.load(f.data(order...))
		f.eachRow(func(g gridRow) {
			f.eachVector(g.columns, func(at func(register) memory) {
				f.raw(vcvtne2ps2bf16, low, f.loadInto(high, at(g.b)), f.loadInto(low, at(g.a)))
				f.store(at(g.dst), f.apply(f.VPERMW, interleave, low))
			})
		})
	})
	f.define("pairColumnsBFloat16", func(f *function) {
		f.eachRow(func(g gridRow) {
			f.eachVector(g.columns, func(at func(register) memory) {
				f.raw(vcvtne2ps2bf16, low, low, f.loadInto(low, at(g.a)))
				half := at(g.dst)
				half.Scale = 2
				f.VMOVUPS(low.AsY(), half)
			})
		})
	})
}
