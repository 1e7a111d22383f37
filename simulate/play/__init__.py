"""Playing games: the referee, the batch loop and one thread's worker."""
