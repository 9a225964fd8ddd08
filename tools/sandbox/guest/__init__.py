"""What runs inside the sandbox. Its Python needs only the standard library of 3.8 or newer."""
