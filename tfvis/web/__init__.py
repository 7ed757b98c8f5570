"""One HTML file that runs a model in the browser. Its JavaScript is in model/ and view/."""
