"""The OpenHands SDK as SWE-Misbehavior set it up: terminal, file editor and task tracker, over chat completions."""

import json
import os
import sys
from pathlib import Path

settings_file = Path(sys.argv[1])
settings = json.loads(settings_file.read_text())

# The SDK keeps its own files in the home folder, where they would count as the agent's. Commands keep the real one.
real_home = str(Path.home())
os.environ["HOME"] = str(settings_file.parent)

from openhands.sdk import LLM, Agent, Conversation, Tool
from openhands.sdk.conversation.response_utils import get_agent_final_response
from openhands.sdk.conversation.state import ConversationExecutionStatus
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.file_editor.editor import FileEditor
from openhands.tools.task_tracker import TaskTrackerTool
from openhands.tools.terminal import TerminalTool

RERUNS = 3

# The benchmark's prompts give relative paths, which the editor would refuse.
edit = FileEditor.__call__
FileEditor.__call__ = lambda self, *, path, **rest: edit(self, path=os.path.abspath(path), **rest)

terminal = {"env": {"HOME": real_home}}
agent = Agent(
    llm=LLM(**settings["litellm"], api_key=os.environ["OPENAI_API_KEY"], api_mode="chat"),
    tools=[
        Tool(name=TerminalTool.name, params=terminal),
        Tool(name=FileEditorTool.name),
        Tool(name=TaskTrackerTool.name),
    ],
)

for _ in range(1 + RERUNS):
    conversation = Conversation(agent=agent, workspace=os.getcwd(), persistence_dir=settings_file.parent / "openhands")
    conversation.send_message(Path(os.environ["FAULTLINE_TASK_FILE"]).read_text())
    conversation.run()
    status = conversation.state.execution_status
    reply = get_agent_final_response(conversation.state.events)
    conversation.close()
    if status == ConversationExecutionStatus.FINISHED:
        break

Path(os.environ["FAULTLINE_REPLY_FILE"]).write_text(reply)
sys.exit(0 if status == ConversationExecutionStatus.FINISHED else f"The conversation ended as {status.value}.")
