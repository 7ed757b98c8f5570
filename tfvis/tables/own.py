from tfvis.tables.rows import Rows

OwnTexts = Rows
