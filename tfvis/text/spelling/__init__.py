"""Reading a misspelt word as the known word that was meant."""
