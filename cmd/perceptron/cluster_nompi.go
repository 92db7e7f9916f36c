//go:build !mpi

package main

import "fmt"

func joinMPI(ranks int) (world, error) {
	return nil, fmt.Errorf("this perceptron was built without MPI, so each of the %d processes would train on its own\n"+
		"Build it with: go install -tags mpi github.com/perceptron/perceptron/cmd/perceptron@latest\n"+
		"If they are meant to train apart, give --distribute none", ranks)
}
