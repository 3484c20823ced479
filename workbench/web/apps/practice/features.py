"""The Features tab: what is switched on, and the test message that sending needs."""

from pipelines.records.event import Value
from pipelines.records.practice import FEATURES, Feature
from workbench.practice import features
from workbench.roster.form import TelegramId
from workbench.web.apps.practice.tab import Tab
from workbench.web.page.screen import Act, Command


class _FeatureForm(Value):
    feature: Feature


class _ChatForm(Value):
    chat_id: TelegramId


class FeaturesTab(Tab):
    def acts(self) -> dict[str, Act]:
        return {
            "enable": self._enable,
            "disable": self._disable,
            "test_message": self._send_test_message,
        }

    def context(self) -> dict[str, object]:
        return {"features": FEATURES}

    def _enable(self, command: Command, by: str) -> None:
        feature = command.read(_FeatureForm).feature
        changed = features.enable(self.home, feature, by)
        self.screen.done("cli.feature_on", changed=changed, feature=feature)

    def _disable(self, command: Command, by: str) -> None:
        gone = features.disable(self.home, command.read(_FeatureForm).feature, by)
        self.screen.done("cli.features_off", changed=bool(gone), features=gone)

    def _send_test_message(self, command: Command, by: str) -> None:
        chat_id = command.read(_ChatForm).chat_id
        self.screen.visit.site.bridge.send_test_message(chat_id, by, self.say.language)
        self.screen.done("practice.tested", chat=chat_id)
