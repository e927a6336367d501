"""The documented public faces of the analyses. They compute nothing themselves."""
