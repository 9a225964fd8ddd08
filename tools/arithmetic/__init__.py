"""Reading arithmetic from symbols or words, and evaluating it exactly."""
