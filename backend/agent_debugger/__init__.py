"""A self-hosted debugger for LLM agents.

The public interface is the command line, the HTTP and gRPC routes, the environment variables, the data
directory and `agent_debugger.testing`. Every other module in this package is internal and may change in any release.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
