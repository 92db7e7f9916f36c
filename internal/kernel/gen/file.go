package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instructionSet struct {
	suffix, file string
	lanes        int
	registers    int
	tileVectors  int
}

var (
	avx512 = instructionSet{suffix: "AVX512", file: "avx512", lanes: 16, registers: 32, tileVectors: 4}
	avx2   = instructionSet{suffix: "AVX2", file: "avx2", lanes: 8, registers: 16, tileVectors: 2}
)

// wide reports whether the set is AVX-512, with its mask registers.
func (s instructionSet) wide() bool { return s.lanes == 16 }

func (s instructionSet) vectorBytes() int { return 4 * s.lanes }

// physical returns a vector register by its number.
func (s instructionSet) physical(number int) reg.Register {
	if s.wide() {
		return reg.Vector.Lookup(reg.Index(number), reg.S512)
	}
	return reg.Vector.Lookup(reg.Index(number), reg.S256)
}

// checkRegisters refuses the upper vector registers in AVX2 code. The allocator would use them
// without a word, and the instruction would then need AVX-512.
func (s instructionSet) checkRegisters(instruction *ir.Instruction) error {
	for _, r := range instruction.Registers() {
		if r.Kind() == reg.KindVector && int(r.ID().Index()) >= s.registers {
			return fmt.Errorf("%s ran out of vector registers at %s", s.suffix, instruction.Opcode)
		}
	}
	return nil
}

// file is one assembly file, with the table of 32-bit words that its functions share.
type file struct {
	*build.Context
	instructionSet
	words []uint32
}

func newFile(set instructionSet) *file {
	f := &file{Context: build.NewContext(), instructionSet: set}
	f.Package(".")
	f.ConstraintExpr("!noasm")
	return f
}

// data returns the address of a run of words in the table.
func (f *file) data(words ...uint32) operand.Mem {
	at := 0
	for at < len(f.words) && !slices.Equal(f.words[at:min(at+len(words), len(f.words))], words) {
		at++
	}
	if at == len(f.words) {
		f.words = append(f.words, words...)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol("table"), 4*at)
}

func (f *file) emitData() {
	f.StaticGlobal("table")
	f.DataAttributes(attr.RODATA | attr.NOPTR)
	for _, word := range f.words {
		f.AppendDatum(operand.U32(word))
	}
}
