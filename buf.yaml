version: v2
modules:
  - path: protos
lint:
  use:
    - STANDARD
  except:
    # The unary and the streaming form of a call share their messages.
    - RPC_REQUEST_RESPONSE_UNIQUE
breaking:
  use:
    - FILE
