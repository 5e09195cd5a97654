# The public data that clicks are classified with, embedded through curto_embed().
