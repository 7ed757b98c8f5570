from tfvis.text.speller import ENGLISH as ENGLISH
from tfvis.text.speller import FOREIGN as FOREIGN
