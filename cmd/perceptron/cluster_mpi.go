//go:build mpi

package main

import "github.com/perceptron/perceptron/mpi"

func joinMPI(int) (world, error) {
	w, err := mpi.Init()
	if err != nil {
		return nil, err
	}
	return w, nil
}
