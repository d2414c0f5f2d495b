# Paste this at https://api.slack.com/apps under Create New App > From a manifest.
# It is set up for Socket Mode. slack.md lists the changes for HTTP.
display_information:
  name: Samovar
  description: A colleague that remembers what the team said and argues a decision from several sides
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: samovar
    always_online: true
  slash_commands:
    - command: /samovar
      description: Give Samovar a command
      usage_hint: help
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - im:read
      - im:write
      - mpim:history
      - mpim:read
      - reactions:read
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - channel_id_changed
      - channel_left
      - channel_shared
      - channel_unshared
      - group_left
      - member_joined_channel
      - member_left_channel
      - message.channels
      - message.groups
      - message.im
      - message.mpim
      - reaction_added
      - reaction_removed
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
