def is_wanted():
    return False
