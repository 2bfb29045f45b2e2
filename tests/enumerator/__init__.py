"""The definition of the space of programs, as slow and plain code that shares none with src/.

    tasks        a small task, as data
    higher_order the predicates that take a predicate
    space        which programs it allows
    evaluation   what a program proves, and what that costs
    enumeration  the cheapest program, by trying them all
    random_bias  random backgrounds, declarations and constraints
    planting     random programs that label their examples
    files        a task as the product reads it, and a program as it prints it
"""
