import pytest

from support.checked import Checking, calc_repository


@pytest.fixture
def repository(machine):
    calc_repository(machine)
    return machine.project


@pytest.fixture
def session(machine, repository):
    machine.install()
    return Checking.at_work(machine)
