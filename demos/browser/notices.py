"""What the page itself says, for Python is not always there to say it."""

from core.errors import Phrase

LOADING = {
    "python": Phrase("Loading Python. You can type meanwhile."),
    "starting": Phrase("Starting Python. You can type meanwhile."),
    "model": Phrase("Loading the model"),
    "everything": Phrase("Saving every model"),
}
TROUBLES = {
    "old": Phrase(
        "This browser is too old to run SeqLab. Update it, or open the page in a recent Chrome, "
        "Firefox or Safari."
    ),
    "file": Phrase("This page must come from a web server. In its folder: python -m http.server"),
    "cut": Phrase("The download was cut short. Check the connection, and try again."),
    "replaced": Phrase("This site has been updated. Reload the page."),
    "stopped": Phrase(
        "Python stopped, perhaps for lack of memory. Close other tabs, and try again."
    ),
    "full": Phrase(
        "This browser's storage is full. SeqLab still works, but it cannot be saved for use "
        "offline. Free some space, and try again."
    ),
    "unkept": Phrase(
        "This browser's storage is full or switched off, so what you just made will be gone when "
        "the page closes. Download it now."
    ),
}
OFFLINE = {
    "partly": Phrase("It works offline, with the models that you have used."),
    "wholly": Phrase("It works offline, with every model."),
    "never": Phrase("It cannot work offline here: that needs an https address, and storage."),
}
LABELS = {
    "private": Phrase("Everything runs on this device. Your text is sent nowhere."),
    "save": Phrase("Save everything for class"),
    "again": Phrase("Try again"),
    "close": Phrase("Close"),
    "licences": Phrase("Licences"),
    "script": Phrase("SeqLab needs JavaScript."),
}
