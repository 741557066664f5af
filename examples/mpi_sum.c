/* Adds up the numbers of all ranks. docs/parallel.md shows how to run it. */
#include <mpi.h>
#include <stdio.h>

int main(int count, char **arguments) {
    int rank, size, sum;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Reduce(&rank, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("%d ranks add up to %d\n", size, sum);
    MPI_Finalize();
    return 0;
}
