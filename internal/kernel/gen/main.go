// Command gen writes the amd64 kernels of the package above it. Each kernel is written once,
// against the vector operations of type function, and emitted for AVX-512 and for AVX2.
package main

import (
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
)

func main() {
	log.SetFlags(0)
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	for _, set := range []instructionSet{avx512, avx2} {
		write(set, set.file+"_amd64.s", func(f *file) {
			f.panel("panel"+set.suffix, false)
			f.peak()
			f.elementwise()
			f.gather()
			f.addRows()
			f.transpose()
			f.softmax()
			f.activations()
			f.optimizers()
			f.periodic()
			f.waveGradient()
		})
		write(set, "layers_"+set.file+"_amd64.s", (*file).layers)
	}
	write(avx512, "bfloat16_amd64.s", func(f *file) {
		f.panel("panelBFloat16", true)
		f.pairing()
	})
}

func write(set instructionSet, name string, emit func(*file)) {
	f := newFile(set)
	emit(f)
	f.emitData()
	out, err := os.Create(name)
	if err != nil {
		log.Fatal(err)
	}
	assembly := printer.NewGoAsm(printer.Config{Name: "./gen"})
	passes := []pass.Interface{pass.Compile, pass.InstructionPass(set.checkRegisters), &pass.Output{Writer: out, Printer: assembly}}
	if status := build.Main(&build.Config{ErrOut: os.Stderr, MaxErrors: 10, Passes: passes}, f.Context); status != 0 {
		os.Exit(status)
	}
}
