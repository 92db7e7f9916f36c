// Package mpi lets the processes that mpirun or srun starts train one model together.
//
// It needs cgo, an MPI library and the build tag mpi; without the tag it is empty. Debian's libopenmpi-dev is found by
// itself. For another installation, build with CC=mpicc.
//
//	world, err := mpi.Init()
//	...
//	defer world.Close()
//	model, err := perceptron.TrainStream(ctx, open, perceptron.Config{Cluster: world, Threads: world.Cores()})
//	if err == nil && world.Rank() == 0 {
//		err = model.SaveFile("model.safetensors")
//	}
package mpi
