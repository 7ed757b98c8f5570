"""What the pages share, and the parts that would make a page long."""
