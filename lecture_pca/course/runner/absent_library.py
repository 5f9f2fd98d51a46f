"""A stand-in for `lecture_pca`: any import from it works, and any call is noted and fails."""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn


class AbsentLibrary:
    """An import hook. It only explains the failure: the sandbox hides the real package."""

    def __init__(self) -> None:
        self.was_called = False
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name.split(".")[0] != "lecture_pca":
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _Placeholder(spec.name, self)

    def exec_module(self, module: ModuleType) -> None:
        """A placeholder has no code."""


class _Placeholder(ModuleType):
    def __init__(self, name: str, library: AbsentLibrary) -> None:
        super().__init__(name)
        self._library = library

    def __getattr__(self, name: str) -> "_Placeholder":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Placeholder(f"{self.__name__}.{name}", self._library)

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        self._library.was_called = True
        raise RuntimeError(f"answers may not rely on {self.__name__}")
