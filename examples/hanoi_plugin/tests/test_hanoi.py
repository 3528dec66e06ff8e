from permsearch.testing import law_tests

test_laws = law_tests("hanoi:4", "hanoi:3,pegs=4", examples=20)
