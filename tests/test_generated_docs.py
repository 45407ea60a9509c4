import subprocess
import sys

from support import ROOT


def test_the_generated_pages_and_tables_are_as_the_code_makes_them():
    command = [sys.executable, "-m", "scripts.manual", "--check"]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stderr
