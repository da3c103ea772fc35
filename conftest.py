def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true",
                     help="hold the slowest sheets to 0.25%% instead of 1%%")
