"""What each study has to say, apart from how it is shown."""
