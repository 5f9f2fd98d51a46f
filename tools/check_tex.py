"""Name the TeX programs and packages that `make pdf` needs and this machine lacks."""

import shutil
import subprocess
import sys

# What the build uses, by the Debian or Ubuntu package that has it.
NEEDS = {
    "texlive-xetex": ["xelatex"],
    "latexmk": ["latexmk"],
    "fonts-lmodern": ["lmroman10-regular.otf"],
    "texlive-latex-recommended": [
        f"{name}.sty" for name in ("booktabs", "caption", "fancyvrb", "fontspec", "microtype")
    ],
    "texlive-fonts-recommended": ["pzdr.tfm"],
    "texlive-pictures": ["pgf.sty"],
    "texlive-latex-extra": [
        f"{name}.sty"
        for name in (
            *("adjustbox", "capt-of", "framed", "needspace", "newunicodechar", "placeins"),
            *("tabulary", "tcolorbox", "titlesec", "upquote", "varwidth", "wrapfig"),
        )
    ],
}


def is_installed(name: str) -> bool:
    if "." not in name:
        return shutil.which(name) is not None
    kpsewhich = shutil.which("kpsewhich")
    return bool(kpsewhich and subprocess.run([kpsewhich, name], capture_output=True).stdout)


def main() -> None:
    lacking = {
        package: missing
        for package, names in NEEDS.items()
        if (missing := [name for name in names if not is_installed(name)])
    }
    if lacking:
        names = ", ".join(name for missing in lacking.values() for name in missing)
        sys.exit(
            f"The PDF needs these parts of TeX, which are missing: {names}.\n"
            f"On Debian or Ubuntu: sudo apt-get install {' '.join(lacking)}\n"
            "Elsewhere, a full TeX Live or MacTeX has them all."
        )


if __name__ == "__main__":
    main()
