package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const tileRows = 6

// The values of kernel.Finish.
const (
	finishReLU = iota + 1
	finishMul
	finishGate
)

// A tile uses nearly every register, so they are placed by hand. Strides are in bytes.
var (
	cTile, aTile, rowsLeft   = reg.RDI, reg.RSI, reg.R8
	cStride, aStep, bStride  = reg.R9, reg.R10, reg.R11
	aRow, aRow3, aRow5       = reg.R12, reg.R13, reg.R14
	cursor, bCursor, counter = reg.RAX, reg.RBX, reg.RCX
	panelArguments, segments = reg.RDX, reg.R15
)

// tile is a block of C that stays in registers through the whole depth.
type tile struct {
	*function
	p             gotypes.Component
	rows, vectors int
	masked        bool // the last vector is partial
	bfloat16      bool
	segmented     bool // for a convolution
}

// panel emits a kernel that chooses a tile for the panel's width, and runs it down the rows.
func (f *file) panel(name string, bfloat16 bool) { f.tiles(name, tile{bfloat16: bfloat16}) }

func (f *file) tiles(name string, t tile) {
	f.define(name, func(f *function) {
		f.Load(f.ParamIndex(0), panelArguments)
		p := f.ParamIndex(0).Dereference(panelArguments)
		f.mask = reg.K1
		if !f.wide() {
			f.mask = f.physical(f.registers - 1)
		}
		f.Load(p.Field("columns"), counter)
		f.DECQ(counter)
		f.ANDQ(operand.U8(f.lanes-1), counter)
		f.INCQ(counter)
		f.setMask(counter)

		f.Load(p.Field("c").Base(), cTile)
		f.Load(p.Field("a").Base(), aTile)
		f.Load(p.Field("rows"), rowsLeft)
		f.bytes(p.Field("cStride"), cStride)
		f.bytes(p.Field("aStep"), aStep)
		f.bytes(p.Field("bStride"), bStride)
		f.bytes(p.Field("aRowStride"), aRow)
		f.LEAQ(memory{Base: aRow, Index: aRow, Scale: 2}, aRow3)
		f.LEAQ(memory{Base: aRow, Index: aRow, Scale: 4}, aRow5)

		done, columns := f.newLabel("done"), address(p.Field("columns"))
		t.function, t.p, t.vectors = f, p, f.tileVectors
		f.CMPQ(columns, operand.U8(t.vectors*f.lanes))
		f.unless(f.JNE, func() { t.downTheRows(done) })
		for t.masked = true; t.vectors > 0; t.vectors-- {
			f.CMPQ(columns, operand.U8((t.vectors-1)*f.lanes))
			f.unless(f.JLE, func() { t.downTheRows(done) })
		}
		f.place(done)
	})
}

func (t tile) downTheRows(done label) {
	next := t.newLabel("next")
	var heights [tileRows + 1]label
	for rows := range heights {
		heights[rows] = t.newLabel("tile")
	}
	t.place(next)
	t.CMPQ(rowsLeft, operand.U8(tileRows+2))
	t.JGT(heights[tileRows])
	// One or two rows have too few sums to hide latency, so 7 and 8 are split as 4+3 and 4+4.
	t.CMPQ(rowsLeft, operand.U8(tileRows))
	t.JGT(heights[4])
	for rows := 1; rows <= tileRows; rows++ {
		t.CMPQ(rowsLeft, operand.U8(rows))
		t.JEQ(heights[rows])
	}
	t.JMP(done)
	for t.rows = tileRows; t.rows > 0; t.rows-- {
		t.place(heights[t.rows])
		t.begin()
		t.multiply()
		t.finish()
		t.SUBQ(operand.U8(t.rows), rowsLeft)
		t.JMP(next)
	}
}

func (t tile) sum(row, v int) vector { return t.physical(row*t.tileVectors + v) }

// spare returns a register above the sums: first B's vectors, then A's elements.
func (t tile) spare(i int) vector { return t.physical(tileRows*t.tileVectors + i) }

// eachVectorAt visits the vectors of a row in memory, masking the last if it is partial.
func (t tile) eachVectorAt(row register, visit func(v int, at memory)) {
	for v := range t.vectors {
		t.partially(t.masked && v == t.vectors-1, func() { visit(v, memory{Base: row, Disp: v * t.vectorBytes()}) })
	}
}

// eachSumAt visits the sums beside a block laid out as C is, moving the pointer past it.
func (t tile) eachSumAt(pointer register, visit func(sum vector, at memory)) {
	for row := range t.rows {
		t.eachVectorAt(pointer, func(v int, at memory) { visit(t.sum(row, v), at) })
		t.ADDQ(cStride, pointer)
	}
}

func (t tile) eachSum(visit func(sum vector, v int)) {
	for row := range t.rows {
		for v := range t.vectors {
			visit(t.sum(row, v), v)
		}
	}
}

func (t tile) begin() {
	if !t.segmented && t.rows == tileRows && !t.masked {
		t.prefetch()
	}
	t.eachSum(func(sum vector, _ int) { t.VXORPS(sum, sum, sum) })
	t.CMPB(address(t.p.Field("accumulate")), operand.U8(0))
	t.unless(t.JEQ, func() {
		t.MOVQ(cTile, cursor)
		t.eachSumAt(cursor, func(sum vector, at memory) { t.loadInto(sum, at) })
	})
}

// prefetch asks for what finish will touch, so that it arrives during the multiply-adds.
func (t tile) prefetch() {
	ask := func(_ vector, at memory) {
		if at.Disp%64 == 0 {
			t.PREFETCHT1(at)
		}
	}
	t.CMPB(address(t.p.Field("cold")), operand.U8(0))
	t.unless(t.JEQ, func() {
		t.MOVQ(cTile, cursor)
		t.eachSumAt(cursor, ask)
		t.CMPB(address(t.p.Field("finish")), operand.U8(finishMul))
		t.unless(t.JCS, func() { t.eachSumWith(ask) })
	})
}

func (t tile) multiply() {
	elements := [tileRows]memory{
		{Base: cursor}, {Base: cursor, Index: aRow, Scale: 1}, {Base: cursor, Index: aRow, Scale: 2},
		{Base: cursor, Index: aRow3, Scale: 1}, {Base: cursor, Index: aRow, Scale: 4}, {Base: cursor, Index: aRow5, Scale: 1},
	}
	t.MOVQ(aTile, cursor)
	t.Load(t.p.Field("b").Base(), bCursor)
	if t.segmented {
		t.Load(t.p.Field("segments"), segments)
		t.repeat(segments, 1, func() {
			t.steps(elements)
			t.Load(t.p.Field("segments"), counter)
			t.SUBQ(segments, counter)
			t.INCQ(counter)
			t.IMULQ(address(t.p.Field("aSegmentStride")), counter)
			t.LEAQ(memory{Base: aTile, Index: counter, Scale: 4}, cursor)
		})
	} else {
		t.steps(elements)
	}
	t.IMUL3Q(operand.U8(t.rows), aRow, cursor)
	t.ADDQ(cursor, aTile)
}

func (t tile) steps(elements [tileRows]memory) {
	t.Load(t.p.Field("depth"), counter)
	t.Instruction(&ir.Instruction{Opcode: "PCALIGN", Operands: []operand.Op{operand.U8(32)}})
	t.repeat(counter, 1, func() {
		t.eachVectorAt(bCursor, func(v int, at memory) { t.loadInto(t.spare(v), at) })
		for row, element := range elements[:t.rows] {
			a := t.spare(t.tileVectors)
			t.VBROADCASTSS(element, a)
			for v := range t.vectors {
				if t.bfloat16 {
					t.dotBFloat16(t.sum(row, v), a, t.spare(v))
				} else {
					t.addProduct(t.sum(row, v), a, t.spare(v))
				}
			}
		}
		t.ADDQ(aStep, cursor)
		t.ADDQ(bStride, bCursor)
	})
}

func (t tile) finish() {
	t.ifAny(t.p.Field("bias"), func() {
		t.Load(t.p.Field("bias").Base(), cursor)
		t.eachVectorAt(cursor, func(v int, at memory) { t.loadInto(t.spare(v), at) })
		t.eachSum(func(sum vector, v int) { t.VADDPS(t.spare(v), sum, sum) })
	})
	zero, other := t.spare(0), t.spare(1)
	t.VXORPS(zero, zero, zero)
	t.on(finishReLU, func() { t.eachSum(func(sum vector, _ int) { t.VMAXPS(sum, zero, sum) }) })
	t.on(finishMul, func() { t.eachSumWith(func(sum vector, at memory) { t.VMULPS(t.loadInto(other, at), sum, sum) }) })
	t.on(finishGate, func() {
		t.eachSumWith(func(sum vector, at memory) { t.keepWhereLess(sum, zero, t.loadInto(other, at)) })
	})
	t.eachSumAt(cTile, func(sum vector, at memory) { t.store(at, sum) })
}

func (t tile) on(finish int, body func()) {
	t.CMPB(address(t.p.Field("finish")), operand.U8(finish))
	t.unless(t.JNE, body)
}

// eachSumWith visits the sums beside their elements of the panel's second matrix.
func (t tile) eachSumWith(visit func(sum vector, at memory)) {
	t.MOVQ(cTile, cursor)
	t.SUBQ(address(t.p.Field("c").Base()), cursor)
	t.ADDQ(address(t.p.Field("with").Base()), cursor)
	t.eachSumAt(cursor, visit)
}

// peak emits a loop of independent multiply-adds, enough of them to hide their latency.
func (f *file) peak() {
	const sums = 14
	f.define("peak"+f.suffix, func(f *function) {
		rounds, flops := f.integer(f.Param("rounds")), f.GP64()
		f.IMUL3Q(operand.U32(2*sums*f.lanes), rounds, flops)
		f.Store(flops, f.Return("flops"))
		for i := range sums + 2 {
			f.VBROADCASTSS(f.data(0x3a83126f), f.physical(i)) // 0.001
		}
		f.repeat(rounds, 1, func() {
			for i := range sums {
				f.addProduct(f.physical(i), f.physical(sums), f.physical(sums+1))
			}
		})
	})
}
