package main

import (
	"testing"

	"github.com/perceptron/perceptron/nn"
)

func BenchmarkStep(b *testing.B) {
	for _, s := range []subject{cnn(), transformer()} {
		b.Run(s.name, func(b *testing.B) {
			trainer, err := nn.NewTrainer(s.loss, s.options)
			if err != nil {
				b.Fatal(err)
			}
			defer trainer.Close()
			b.ReportAllocs()
			for b.Loop() {
				if _, err := trainer.Step(s.feeds...); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
