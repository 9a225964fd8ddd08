"""The steps of `analyze_code_error`, from reading the request to laying out the answer."""
