from support.owner import MANAGE, RULES, owner_and_player


def test_smoke(binder_path):
    with owner_and_player(binder_path) as (owner, player):
        assert owner.get(MANAGE).status_code == 200
        assert player.get(MANAGE).status_code == 403
        assert "what players see" in owner.press(RULES, "View as a player").text
