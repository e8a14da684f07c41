component: OSA
definition: Whether the listener noticed if the artists were named.
literature: [knijnenburg_2012]
validated: false
items:
  check_artists:
    text:
      en: Did the playlist show the names of the artists?
      de: Wurden in der Playlist die Namen der Interpreten angezeigt?
    setting: display.artists
    options:
      yes: {en: Yes, de: Ja}
      unsure: {en: Not sure, de: Bin nicht sicher}
      no: {en: No, de: Nein}
