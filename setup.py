"""The extension's build; everything else is in pyproject.toml."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

# Fused multiply-adds would make scores, and so trained weights, differ between processors.
# /fp:precise makes none from Visual Studio 2022 on, nor for x64 before it.
MSVC_FLAGS = ["/O2", "/std:c++17", "/fp:precise", "/utf-8", "/bigobj"]
GCC_AND_CLANG_FLAGS = ["-O3", "-g0", "-std=c++17", "-ffp-contract=off", "-Wno-unused-function"]


class BuildKernel(build_ext):
    def build_extension(self, extension: Extension) -> None:
        is_msvc = self.compiler.compiler_type == "msvc"
        extension.extra_compile_args = MSVC_FLAGS if is_msvc else GCC_AND_CLANG_FLAGS
        super().build_extension(extension)


kernel = Extension(
    "jorl._kernel.core",
    ["jorl/_kernel/core.pyx"],
    depends=sorted(path.as_posix() for path in Path("jorl/_kernel").rglob("*.pxi")),
    define_macros=[("Py_LIMITED_API", "0x030B0000")],
    py_limited_api=True,
)

setup(
    cmdclass={"build_ext": BuildKernel},
    ext_modules=cythonize([kernel], build_dir="build"),
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
