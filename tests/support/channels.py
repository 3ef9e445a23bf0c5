"""Ways in which run code can try to reach another host, or the shell."""

ELEMENT = "document.body.appendChild(Object.assign(document.createElement({!r}), {}))".format

PAGE_CHANNELS = {
    "fetch": "fetch(URL_).catch(() => {})",
    "xhr": "const x = new XMLHttpRequest(); x.open('GET', URL_); x.send()",
    "image": "new Image().src = URL_",
    "beacon": "navigator.sendBeacon(URL_)",
    "websocket": "new WebSocket(URL_.replace('http', 'ws'))",
    "prefetch": ELEMENT("link", "{rel: 'prefetch', href: URL_}"),
    "import": "import(URL_).catch(() => {})",
    "worker": "new Worker(URL.createObjectURL(new Blob([`fetch('${URL_}')`])))",
    "form": ELEMENT("form", "{action: URL_}") + ".submit()",
    "child frame": ELEMENT("iframe", "{src: URL_}"),
    "window.open": "open(URL_)",
    "webrtc": """const peer = new RTCPeerConnection({iceServers: [{urls: STUN_}]});
        peer.createDataChannel("x"); await peer.setLocalDescription(); window.peer = peer""",
    "location": "location.href = URL_",
}

# In the private windows that the tests use, Chromium follows none of these.
HINTS = {
    "preconnect": ELEMENT("link", "{rel: 'preconnect', href: URL_}"),
    "preconnect by attribute": """const link = document.createElement('link');
        link.href = URL_; document.head.append(link); link.setAttribute('REL', 'Preconnect')""",
    "preconnect by token": ELEMENT("link", "{href: URL_}") + ".relList.add('preconnect')",
    "preconnect in markup": """document.body.insertAdjacentHTML('beforeend',
        `<link rel="&#112;reconnect" href="${URL_}">`)""",
    "preconnect in a frame": ELEMENT("iframe", "{srcdoc: `<link rel=preconnect href=${URL_}>`}"),
}

CHANNELS = {
    **PAGE_CHANNELS,
    "tiles": "map.addLayer({id: 'x', type: 'raster', source: {type: 'raster', tiles: [URL_]}})",
    "geojson": "map.addSource('x', {type: 'geojson', data: URL_})",
    "geojson past the shell": """const transform = map.getTransformRequest();
        map.setTransformRequest(null); map.addSource('x', {type: 'geojson', data: URL_});
        await map.once('error'); map.setTransformRequest(transform)""",
    "sprite": "map.setSprite(URL_)",
    "font": """map.setGlyphs(URL_ + '/{fontstack}/{range}');
        map.addLayer({id: 'x', type: 'symbol', layout: {'text-field': 'x'},
          source: {type: 'geojson', data: {type: 'Point', coordinates: [0, 0]}}})""",
    "map image": "map.loadImage(URL_).catch(() => {})",
    "attribution": """map.addLayer({id: 'x', type: 'circle', source: {type: 'geojson',
          data: {type: 'Point', coordinates: [0, 0]}, attribution: `<img src="${URL_}">`}})""",
    "popup": "new maplibregl.Popup().setLngLat([0, 0]).setHTML(`<img src=${URL_}>`).addTo(map)",
}

PRIVATE = [
    "parent.sessionStorage.length",
    "sessionStorage.length",
    "localStorage.length",
    "indexedDB.open('probe')",
    "document.cookie",
    "parent.studio.core.session.conversation.turns",
    "parent.document.querySelector('tabwire-chat').shadowRoot.querySelector('button')",
]


def aimed(code, site):
    stun = f"stun:127.0.0.1:{site.udp_port}"
    return f"const URL_ = '{site.url}/leak', STUN_ = '{stun}';\n{code}"
