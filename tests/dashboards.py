"""Working a dashboard from Python, with the messages that its page would send."""


def drawn(dashboard, role):
    (mark,) = [mark for mark in dashboard._chart.plot.marks if mark.role == role]
    return mark


def act(dashboard, **message):
    """As overlay.js does."""
    dashboard._chart.overlay.store._handle_custom_msg(message, [])


def control(dashboard, name):
    dashboard._more.value = True
    return dashboard._built_controls[name]


def remove(dashboard, chip):
    assert chip in dashboard._heading.store.content["chips"]
    dashboard._heading.store._handle_custom_msg({"remove": chip}, [])


def press(dashboard, label):
    findings = dashboard._heading.store.content["findings"]
    place = next(place for place, found in enumerate(findings) if label in found["actions"])
    dashboard._heading.store._handle_custom_msg({"apply": [place, label]}, [])


def refusal(dashboard):
    return dashboard._heading.store.content["refusal"]


def copied(dashboard):
    return dict(dashboard._clipboard.entries)
