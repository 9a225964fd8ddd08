"""The rules, by the kind of mistake. Every module here is searched for them."""
