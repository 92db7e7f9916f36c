package main

import "github.com/mmcloughlin/avo/operand"

// strip is a run of rows, at most as many as a vector has lanes, being transposed block by block.
type strip struct {
	*function
	dst, a, dstStride, aStride register
	rows, columnsLeft          register
}

func (f *file) transpose() {
	f.define("transpose"+f.suffix, func(f *function) {
		g := f.arguments()
		s := strip{
			f, f.pointer(g.Field("dst")), f.pointer(g.Field("a")),
			f.bytes(g.Field("dstStride"), f.GP64()), f.bytes(g.Field("aStride"), f.GP64()),
			f.integer(g.Field("rows")), f.integer(g.Field("columns")),
		}
		lanes := operand.U8(f.lanes)
		f.repeat(s.columnsLeft, f.lanes, func() {
			edge, done := f.newLabel("edge"), f.newLabel("done")
			f.CMPQ(s.rows, lanes)
			f.JLT(edge)
			f.CMPQ(s.columnsLeft, lanes)
			f.JLT(edge)
			s.block(false)
			f.JMP(done)
			f.place(edge)
			s.block(true)
			f.place(done)
			f.ADDQ(operand.U8(f.vectorBytes()), s.a)
		})
	})
}

func (s strip) block(edge bool) {
	columns := s.GP64()
	rows := make([]vector, s.lanes)
	for i := range rows {
		if rows[i] = s.vector(); edge {
			s.VXORPS(rows[i], rows[i], rows[i])
		}
	}
	if edge {
		s.MOVQ(operand.U32(s.lanes), columns)
		s.CMPQ(s.columnsLeft, columns)
		s.CMOVQLT(s.columnsLeft, columns)
	}
	from := s.duplicate(s.a)
	s.eachLine(edge, s.rows, columns, func(i int) {
		s.loadInto(rows[i], memory{Base: from})
		s.ADDQ(s.aStride, from)
	})
	out := s.shuffle(rows)
	s.eachLine(edge, columns, s.rows, func(i int) {
		s.store(memory{Base: s.dst}, out[i])
		s.ADDQ(s.dstStride, s.dst)
	})
}

// eachLine visits a block's lines; at an edge, only count lines of the given length.
func (s strip) eachLine(edge bool, count, length register, visit func(i int)) {
	end := s.newLabel("end")
	if edge {
		s.mask = s.newMask()
		s.setMask(length)
	}
	s.partially(edge, func() {
		for i := range s.lanes {
			if edge && i > 0 {
				s.CMPQ(count, operand.U8(i))
				s.JEQ(end)
			}
			visit(i)
		}
	})
	s.place(end)
}

// shuffle transposes a square of vectors: first each 4x4 square within 128 bits, then the squares.
func (s strip) shuffle(rows []vector) []vector {
	pair := func(low, high func(...operand.Op), a, b vector) (vector, vector) {
		return s.apply(low, a, b), s.apply(high, a, b)
	}
	quads := make([]vector, s.lanes)
	for i := 0; i < s.lanes; i += 4 {
		a, b := pair(s.VUNPCKLPS, s.VUNPCKHPS, rows[i], rows[i+1])
		c, d := pair(s.VUNPCKLPS, s.VUNPCKHPS, rows[i+2], rows[i+3])
		quads[i], quads[i+1] = pair(s.VUNPCKLPD, s.VUNPCKHPD, a, c)
		quads[i+2], quads[i+3] = pair(s.VUNPCKLPD, s.VUNPCKHPD, b, d)
	}
	// deal returns the even-numbered 128-bit parts of a and b, and the odd-numbered ones.
	deal := func(a, b vector) (even, odd vector) {
		even, odd = s.vector(), s.vector()
		if s.wide() {
			s.VSHUFF32X4(operand.U8(0x88), b, a, even)
			s.VSHUFF32X4(operand.U8(0xdd), b, a, odd)
		} else {
			s.VPERM2F128(operand.U8(0x20), b, a, even)
			s.VPERM2F128(operand.U8(0x31), b, a, odd)
		}
		return even, odd
	}
	out := make([]vector, s.lanes)
	for j := range 4 {
		out[j], out[4+j] = deal(quads[j], quads[4+j])
		if s.wide() {
			even, odd := deal(quads[8+j], quads[12+j])
			out[j], out[8+j] = deal(out[j], even)
			out[4+j], out[12+j] = deal(out[4+j], odd)
		}
	}
	return out
}
