import os

from common.home import sweep


def test_only_long_abandoned_work_is_swept(tmp_path):
    old = [
        "indexes/.partial-a/x.npy",
        "exports/1/real/.partial-b/x.csv",
        "clips/ab/.partial-c",
        ".partial-d/x",
        "secret",
    ]
    for name in [*old, ".partial-d/in-progress"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for name in old:
        for path in (tmp_path / name, (tmp_path / name).parent):
            os.utime(path, (0, 0))
    sweep(tmp_path)
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"secret", "x", "in-progress"}
