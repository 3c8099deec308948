"""What one visitor may ask of the app, beside the library's own limits on a text."""

MAX_UPLOAD = "5mb"
MAX_SESSIONS = 300
QUEUE_LENGTH = 16
MAX_WORK = 2000  # sentences times iterations, so that no visitor holds the queue for long
MAX_CANDIDATES = 1500  # a sentence with a full archive is not searched further
MAX_DUEL_CHARACTERS = 400
