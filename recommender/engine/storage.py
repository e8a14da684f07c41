"""How an index lies on disk: `.npy` arrays and one JSON file, memory-mapped so that workers share them."""

import hashlib
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

FORMAT = 1
Rows = NDArray[np.intp]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]


class Strings:
    """A column of text as one block of UTF-8 and the offsets into it."""

    def __init__(self, data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> None:
        self._data, self._offsets = data.data, offsets

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._data[self._offsets[row] : self._offsets[row + 1]], "utf-8")


class Store:
    """Named arrays in a folder. `facts` holds the small things."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        path = folder / "index.json"
        self.facts: dict[str, Any] = json.loads(path.read_bytes()) if path.exists() else {"format": FORMAT}
        self._arrays: dict[str, NDArray[Any]] = {}
        self._matrices: dict[str, csr_array] = {}

    def has(self, name: str) -> bool:
        return name in self.facts.get("arrays", {})

    def array(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            self._arrays[name] = np.asarray(np.load(self.folder / f"{name}.npy", mmap_mode="r"))
        return self._arrays[name]

    def strings(self, name: str) -> Strings:
        return Strings(self.array(name), self.array(f"{name}.offsets"))

    def sparse(self, name: str) -> csr_array:
        if name not in self._matrices:
            parts = (self.array(name), self.array(f"{name}.indices"), self.array(f"{name}.indptr"))
            self._matrices[name] = csr_array(parts, shape=tuple(self.facts["shapes"][name]), copy=False)
        return self._matrices[name]

    def put(self, name: str, array: NDArray[Any]) -> None:
        with (self.folder / f"{name}.npy").open("w+b") as file:
            np.save(file, array, allow_pickle=False)
            file.seek(0)
            self.facts.setdefault("arrays", {})[name] = hashlib.file_digest(file, "sha256").hexdigest()
            os.fsync(file.fileno())

    def put_strings(self, name: str, texts: Sequence[str]) -> None:
        encoded = [text.encode() for text in texts]
        self.put(name, np.frombuffer(b"".join(encoded), np.uint8))
        self.put(f"{name}.offsets", np.cumsum([0, *map(len, encoded)], dtype=np.int64))

    def put_sparse(self, name: str, matrix: csr_array) -> None:
        matrix.sort_indices()
        self.facts.setdefault("shapes", {})[name] = [int(size) for size in matrix.shape]
        self.put(name, matrix.data)
        self.put(f"{name}.indices", matrix.indices.astype(np.int32))
        self.put(f"{name}.indptr", matrix.indptr.astype(np.int32))

    def seal(self) -> str:
        """Write the JSON file and return a name that depends on the whole content."""
        content = json.dumps(self.facts, sort_keys=True).encode()
        with (self.folder / "index.json").open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return hashlib.sha256(content).hexdigest()[:32]
