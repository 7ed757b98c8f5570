"""A model on many texts: accuracy, patterns, captures, suspect labels and two models compared."""

from tfvis.corpus.accuracy import Evaluation as Evaluation
from tfvis.corpus.accuracy import evaluate as evaluate
from tfvis.corpus.exploration import Exploration as Exploration
from tfvis.corpus.exploration import explore as explore
from tfvis.corpus.exploration import part_of as part_of
from tfvis.corpus.labels import disputed as disputed
from tfvis.corpus.labels import suspects as suspects
from tfvis.corpus.labels import suspects_in as suspects_in
from tfvis.corpus.labels import suspects_table as suspects_table
from tfvis.corpus.scored import POOR_FIT as POOR_FIT
from tfvis.corpus.scored import Scored as Scored
