"""Optional dependencies."""

import importlib.util

# Where the name to install differs from the name to import.
_PACKAGES = {"flint": "python-flint", "cryptographic_estimators": "cryptographic-estimators"}


def require(purpose: str, *modules: str) -> None:
    """Raise an ImportError with the install command, unless all these modules are installed."""
    missing = [_PACKAGES.get(name, name) for name in modules if not _is_installed(name)]
    if missing:
        raise ImportError(
            f"{purpose} needs {', '.join(missing)}. Install with: pip install {' '.join(missing)}"
        )


def _is_installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ImportError:
        return False
