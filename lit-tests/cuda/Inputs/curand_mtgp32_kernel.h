// clang includes this header of cuRAND in every CUDA file. No test uses what it declares.
