"""A picture's mark: its text, and the target that says where it is in the book's originals.

A target is `page:N:left,top,right,bottom`, `member:NAME` in the zip that the passage's file is, or
`file:NAME` for another original. After `icon:`, it is shown within the line.
"""

ICON, PAGE, MEMBER, FILE = "icon:", "page:", "member:", "file:"


def picture_label(caption: str, description: str = "") -> str:
    if description.casefold() not in caption.casefold():
        caption = f"{caption} ({description})" if caption else description
    return f"[Picture: {caption}]" if caption else "[Picture]"


def caption_of(label: str) -> str:
    if label == "[Picture]":
        return ""
    return label[len("[Picture: ") :].removesuffix("]") if label.startswith("[Picture: ") else label
