<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vtk">
    <comment>VTK dataset</comment>
    <glob pattern="*.vtk"/>
    <glob pattern="*.vti"/>
    <glob pattern="*.vtr"/>
    <glob pattern="*.vts"/>
    <glob pattern="*.vtp"/>
    <glob pattern="*.vtu"/>
    <glob pattern="*.vtm"/>
    <glob pattern="*.pvti"/>
    <glob pattern="*.pvtr"/>
    <glob pattern="*.pvts"/>
    <glob pattern="*.pvtp"/>
    <glob pattern="*.pvtu"/>
    <glob pattern="*.pvd"/>
    <glob pattern="*.vtkhdf"/>
  </mime-type>
  <mime-type type="application/x-nrrd">
    <comment>NRRD volume</comment>
    <glob pattern="*.nrrd"/>
    <glob pattern="*.nhdr"/>
  </mime-type>
</mime-info>
