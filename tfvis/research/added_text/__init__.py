"""Training text beyond a dataset's own: the teacher's and the generator's."""
