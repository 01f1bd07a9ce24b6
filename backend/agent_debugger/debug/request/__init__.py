"""A recorded model call as a request that can be sent again, in the shape of OpenAI's Chat Completions."""

from agent_debugger.debug.request.chat import chat_request, request_of

__all__ = ["chat_request", "request_of"]
