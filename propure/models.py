from propure.accounts.models import Invitation, SignInLink, Token

__all__ = ["Invitation", "SignInLink", "Token"]
